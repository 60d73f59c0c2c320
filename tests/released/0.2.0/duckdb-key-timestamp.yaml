notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-a451eb.json: '{"id":"20270115080000000000-a451eb","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:25649","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-7c8cba.json: '{"id":"20270115100000000000-7c8cba","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:25649","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":9,"warnings":["Rows
    that the source no longer lists are marked with _deleted_at: 1 in orders. If the API only drops old
    records, set `deletions: ignore` in the input.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-859692.json: '{"id":"20270115120000000000-859692","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:25649","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
      "lastTimestamp": "2027-01-15T12:00:00Z",
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "orders": {
          "identity": {
            "input.path": "6b93dcf0ea823702",
            "input.dataField": "519b3ed503c6a825",
            "input.key": "fc949a4dac6b077d",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "07de1a5971f6a767"
          },
          "written": true,
          "checkpoint": "4822f18683cae100"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800007200.0,
        "seconds": 0.0,
        "announced": true
      },
      "rejects": [
        {
          "id": "de74d749cc15",
          "table": "orders",
          "key": {
            "id": 2
          },
          "reason": "its field 'quantity' cannot become integer without loss",
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T10:00:00Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800014400.0,
              "AvLCMTYbbjv2bxd6DaLy3dD3fY+0aTn7js5dYwq3C3c="
            ],
            [
              1800014400.0,
              "MxP2vtKiIRodR9TKL8bEIDs50/LQsA23LIeeU6ldx2o="
            ]
          ],
          "overflowed": false
        }
      }
    }
  headwater.yaml: |
    endpoints:
      api:
        type: http
        url: http://127.0.0.1:1
        concurrency: 2
      out:
        type: duckdb
        path: out.duckdb
    pipelines:
      copy:
        input:
          endpoint: api
          path: /orders
          dataField: data
          pagination:
            type: cursor
            param: cursor
            nextField: next
          key: id
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  out.duckdb: !!binary |
    H4sIAAAAAAACA+2dbWwcxRnHZ+/N50saX0Jah6QtziWF0IZk73x2HJcqb0QkBpLIMShNFMzhnXOW
    OHeO7xyI0gg3agstBaUSEqlKUVpABamgfAi0VFVBolQBpTEVSosQpQFagVSkoooPVCJcZ2dn9vZ2
    9+w9n31JlP8vsXfm2WdmnpmdnZ2dx7v7ynOP6A8tOtpzw60bbvogSHxxILVCXZGsvr9LW9WVTKbp
    anXifI6cuPOje478YcVrj72+8v3hn5cIAAAAAAAAAAAAZoTPHvrqTbGengVVbv2vb5KhtWIbNTcb
    0XQAAAAAAAAAAMClc///TnbDe7f86O1ApfirYrs6gvt/AAAAAAAAAADgkqez74W1p1ufSYioopHg
    AAloRiCgE5InbBval9FzpMQZMPYY/9nOfYQHmUaWcJ1SiZJIfrQ4PFo0dI3EQRHn+yP5EY2OFEql
    U0QEX2UqMaMojbLQnFJpkJA9hJWlkegIPaAX9HzOtadpdFjLFClPcmVFkv2jmVxRLx50JQkPj+gD
    1BC32sWhoqj3FzODBZ4d5ZWjJNSzfesWoxJceTZXzuWL1FXmrH6NDlFmTT8zie1ss+9ssXaO0EzB
    rEpF6lh/4WBuwCuxgSEaE0Qo+UQplbKk2dTQSXM9R0PUO8gr25w10hplK3tYiLBGyBIySE4Rvpvt
    edUMxUy77iLKJtM6mfheI3GgIrFQHAuYaWwFUbLJR1mzp6mso7xiLUJfEDLTnSbz/0wWpNTUquvU
    5HXJVF/SCnf0Jc+Qd98OjJOTisj+Y8WvIcTDjrFgAxv4FC8sZtM3CZcLNfl0jVW2ydfWWiak6zJh
    LGToz67QP01irL13JTKJ5YmXn07sJsQePkP++jtlnOwUud5eV/HnePEtolaRPaKlhRkRZsZGTWdn
    pljOtIXPkN8cGDe7H8t8uYcVcypyq3bMywYrjuM9drT0zIOP/zRoNX1ZIDKbV1mq0Y3DVvdR/NTf
    pIkcbbK6v63+IVb/QWM8EtjDZ8iv+sZJqO76s+1LvPCgV58fG3vvj//9pb0Njj/6yFP2Nuiu/fjH
    FFGHqGbpxaqfZnywn0XJrCy/3lG5yK2IH/ZbkSHrBHIg9obMkJmvUi59VvWRbVpKV0jALN2k2duK
    WE1DXTXDCJFegqBlYsCSkaBlfcBhtqdB03hQCIlN6eA0+R0Mq7eIVU6gMuqwzzAhIs5I7xZRahkd
    rXN11sR2eRKYaKfNLqVsl8/hcrJmchGazFaXOYLZvgfTmm0itdtUw4hapzlzfJll9qig37HWl02K
    7XyatFvZ8rXOJUPKJKfIWJwbKoTcWjbAx8pTXWZB1BjNjbDQipt7wpTskHtE/A3FLoiIuSWbIbM5
    cUiKgzJgScJWCnYB2UuiR2RcsdJ8zyUK/cAlCt/vEkXERVAxrloB++TTPvsw73/M2tnD5ukk3a4t
    oj322yvJ4n+vqHWQkn2O+FsVCiFKqCP+T8XRkPsd8Y+cDXuwEQ0r6t3qu4EjXg0cZw2c7kqlssmu
    zq72gYw9zC51j7JLXVxMHq63ZhmK/zm9WTI7UbwKX2S/zna4rrOng+NkkcjzZqtwwVzXrKtWq1jn
    UO0zPiKsYh3rvo9LpZZxIpPGq5VhpapWhoeqGGlKElIeayT3esxu5Sgwb2ILKma4spqejf98gLX+
    ocReejDR3bYroWv2MGv9z64eZzoi208C9TTzb4NeBhjXgYH88EF5RO1h23VASK6o91h/GKzW/7Wk
    msymk13t2VTWHp62/s9Kfyrk4wRQ7WFR7/lVT4QpWPFpaKY7PCvk/nBdhch1pprOrsnvmSyByCzq
    tx3t90yOSaiPq5P96q74mcl8KaPn5vbvoRnt7kyRjvQXM3cOUb4Q6JaKNcFQLrPPvdwWHdaH6ZCe
    c+8JZ2nOXOKrWPmLDGUO5keLbvX83Tk64l6QG9hDB/YO5/WcO0nT3XoxRwsF944ROkD14coUnG+K
    dcbRnJavUpb34t9rJGCsxZ4iyquEvEYU3hp8esdmUMS5ONhKyZN8cVAxr9AaWbStd/Mt63q/3e9q
    3n61PCazY9eskQXGOMyPorlEpbAchnXeMzXjYqKRZcavY3xCYJwH7HecHwzjV1woDBozQLnesqDW
    03iCTm/NVastFFxEnf7KWm8mAt53Fc7xpeYTbgp3MrVeyLk9goUzZVeNl/aPQjPeUhXrqYt8XvOj
    jTKrltlvHfZ8eSp2+Z0YN6ajT+nk+sp0lz0uB/NGdA1/I2qlLSbd02iT/2UBpWJZ4AuUPF9xTxqn
    ZI0j/niFwnJKrrHH51LybIVCi0OBxX9hKggzrrpM/aHXXfT+0KXSHxqV/tDoNPhDF/PKRo1pRMiH
    u67ZmoOsteYg0RqcVWZB4lbWt2uwvrLGvPyhCR/+UFU4CY5Lf+ibil9DiIcdbwYa2MDHqvhDl0zq
    D13i5Q+digmvB6foD90mct1ZV/EnKvyhS2v2h0ZcK1NR//7A6PT5Q2V9zoX8+UOlvnDokHOR6fKH
    1lp/ZsTRGvyh33W2gVr78bf8oVeX5wHN1U8zPtg38+X4KXskycQut+ZJHH91lq44/ErXVLWihqGu
    mmG+/aFkUn/o9B4UQpZN6eA0+R0Mq7dIzf7QYJ3+0G0V/tBrJ7arcf7QiJ9mmj5/6Ndr84fW2kQz
    7A+dujnfqOEGKOB3rPVlk1JLt6r1xidacePT5vaHLhfyCqddm9MvuNjhF1zs9AsmHH7BhNMvuMRR
    xBKnX3Cpt19wsZWjldJKUc0vuNjtF0w4/YIrrV1L3H7BpfYFxfCF9A6FKfk0UNUxme5s1+hAulPN
    dNrD3o4ZkxWX6fp5V2PWz1VKVl0Uy+dixZmoU+x13j7JKXmkp3EFf9LpfVT6Q5MXp/tqxlfwUxd+
    Jb+xK/hCr32SYbhRljV6BT9dw0q+j8tFo5qp7hX8jotmJb+xK/idM7SS72OuPwNN4Wsiy1nVqJV8
    pvBEhWAlJSl7/ApKbnTEf+1McEIpT2Ujli1WmTIwz0oiA/OtiYQcbPkkd/aYa44ad89757rnvfO+
    7xKtdM935//QJVJLF+grKrLexfxIZpD2H2CXXD2fU4jRa6/iN+hZstH8w6c5B5L9KvtXMHVNnZjQ
    ERnpRLH9ldRFjKy34rgtDDpWqIK2u/uYbdYQ9riVLP3j3Bq2+exSqLffs6uVkhXlkyvs4+Rqtbo5
    P5diUz6X3H+02+pxLvnsbLLehcusozv7ecjRzyO22bDis58zXir9p/Q+nsIFAIDGc+amo/96+TsP
    7FAc8xU5nsv3/0cd432z4zoQc8x/Jssn5shnttjOEtuTUidslmB31HV0t6vdqrrTkrX3pdqdsnSf
    usotc6dNe6Tt6FNXd3es9iFLJieQGXaP9fZc++TDbhfT4g30vmYPd0K97W8sLMRbyn+I20Qe/vHg
    E2u/tXMSj5O8vreJuNRfaMt/sp9lz608T3Y8SMi2sp9OIbtPtilmfXgrBJUKj5nzE5HHZX0/L13W
    hBztJd1nbY72iloLxoKxY8taaYTdjr94dgHbyjiR8fgHRxaybZD1OMXurQYAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAABccEYeOHP+/NncC87ns+VbE53PZytVwp3ylc/NptT+Rr/E
    7uVtiWx+NKcZAh7R6ZBWYLFDxm6hxeR6rmhs1m++cfOWPp5MfvSCK1kRT1XxFQyuKcNMXKT3cM3b
    1vVu2LSul6vK72JwXSvimSv/UAbXM0OG9UP5DFe7Yeut62/eyNWKmcEC1+IBJrirYNppfDeDaxhf
    y+AaPGAIRoeGKgw7fJg13JC/J7Lt7+GxHzf54sK2KvpxqR82JfYvA3bRzky1B8Jl+kWO9Pb3I3R1
    q8Z7FFaoHPMNAncEJ87PGfaKAwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAMDl
    wO/f/t+Hn2dS22fic+trSPk9AoImxxYAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAACMtx7Tbj9xduEH9u/JG4TFNiK28oH9qNjKz7o3i22t6WOO9MdlOGzmYH1XPtWX7OhuN74r
    v9OStXvKUu1OWbpPXeWWudOmPdJ29KmruztWV5ON9fZc++R8d3su3kDvs8frbdc0+4m3ENJi6bf0
    /Km993i14ynLke9gaBPxbWK70Nb+E/0se27lebLjQZZwVyKTWJ54+enEboVsP9mmlO0PcINNwUZN
    L1KNENVhz1qxjZcub0KO9hrM56ixbXO0V1xsl0nB2LFlrTRClFMvnl3AtjJORDzEephi5gwAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAC4xHn3b5vf+Nlfnv13pyKeT242n08+lNhL
    Dya623YldC2xe3lbIpsfzWmGgEd0OqQVWOyQsVtoMbmeKxqb9Ztv3LyljycboQf0gp7PcSUr4qk6
    OqxlitTMToaZuEjv4Zq3revdsGldL1fdP5rJFfWiaaAV8cx1eEQfoFzPDBnWD+UzXO2Grbeuv3kj
    VytmBgtciweY4K6CaWfP9q1buEYuXzTz4QEvww4fZg035O9ZbPleAON5b54ibErS6c52jQ6kO9VM
    Z/vqO9PVHu2W6Rc50tveVZA0XmjA/q9QDZI7+f47ghPnBwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAADgwvDAO6+8f83ZT37ieg69K5XKJrs6u9oHMjSpqvU8h56yP4eu4jl0AAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADAyf8BjY/QOgDwAQA=
